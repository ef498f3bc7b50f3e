from sim._errors import printable
from sim._report.rows import rows


def as_text(data: dict) -> str:
    lines = (f"{r['variant']} {r['measure']} {r['mean']:.4f} ({r['low']:.4f} to {r['high']:.4f})" for r in rows(data))
    return printable("\n".join(lines))


def show(data: dict) -> None:
    print(as_text(data))
