"""One module for each older format, which takes it to the next. None uses today's catalogue code."""
