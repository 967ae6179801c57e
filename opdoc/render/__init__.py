"""Views of catalogs and results: the site, the terminal and reports for CI."""
