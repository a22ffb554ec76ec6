"""The report: one self-contained page. Each module here prepares one of its sections.

Imports what `views` may, and matplotlib and Jinja2, so only the `report` command imports it.
"""
