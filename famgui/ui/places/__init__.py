"""The Places page: a list of countries and towns beside a map."""
