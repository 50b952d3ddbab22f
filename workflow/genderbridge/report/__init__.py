"""Tables, figures and the page: views of a study's CSV files."""
