"""A decision-history memory."""
