"""What users look at: the live view, the summary, the export and the report. Views only read.

May import anything below `cli`. Only `views.report` imports matplotlib and Jinja2.
"""
