class Audit:
    def audit_state(self, report):
        return report


class StrictAudit(Audit):
    def audit_layout(self, report):
        return report.lines
