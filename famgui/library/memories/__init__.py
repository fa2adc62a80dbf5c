"""On this day, birthdays and growing up."""
