"""The C++ front end, which answers each question about source text once."""
