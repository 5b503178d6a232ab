# The styles of the list in which results are reviewed. They join those of mk/report.mk.

PAGE_STYLES_report += $(call report_assets,css,rows)
