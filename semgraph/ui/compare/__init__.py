"""The Compare page's views. Each draws its own controls into `row`, after the word."""
