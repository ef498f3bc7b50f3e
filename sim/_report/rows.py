def rows(data: dict) -> list[dict]:
    return [
        {"study": data["study"], "game": data["game"], "variant": number, **v["varied"], "measure": name, **figure}
        for number, v in enumerate(data["variants"], 1)
        for name, figure in v["measures"].items()
    ]
