"""Forms, made from the declarations of analyses and from the conventions."""
