"""What users look at: the live view, the summary, the export and the report. Views only read.

Imports `results` and what that may. Only `views.report` imports matplotlib and Jinja2.
"""
