"""Who is with whom: events, co-appearance graphs and attendance prediction."""
