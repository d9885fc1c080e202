"""What users look at: plots and HTML pages."""
