"""What every layer shares: errors, names, settings, notices, files and wording."""
