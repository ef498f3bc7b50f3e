def findings(data: dict) -> list:
    return []
