"""TEI XML: the documents of a file, their dates, their running text and their tagged words."""
