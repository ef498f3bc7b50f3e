import html

from sim._report.rows import rows
from sim._report.terminal import as_text


def notebook_html(data: dict) -> str:
    return f"<pre>{html.escape(as_text(data))}</pre>"


def report_files(data: dict) -> dict[str, bytes]:
    import pandas as pd

    page = f"<!-- Written by balance-sim -->\n{notebook_html(data)}\n".encode()
    table = pd.DataFrame(rows(data)).to_csv(index=False).encode()
    return {"results.csv": table, "report.html": page, "report.md": page}
