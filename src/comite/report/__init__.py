"""What a study found: tables, figures, a summary and one offline page."""
