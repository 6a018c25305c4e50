"""What a finished table counts as: results, series scores, ratings and statistics."""
