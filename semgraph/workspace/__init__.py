"""The studies that the dashboard lists, and the uploads and builds that add to them."""
