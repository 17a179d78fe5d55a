from thew._intents import angle_of, way_of
def hold(intents, given, stage):
    c = {"target": stage.target, "hand": lambda h: int(h == "right"), "foot": lambda h: int(h == "foot_r"), "side": angle_of, "line": angle_of, "direction": way_of, "opponent": lambda o: -1 if o is None else stage.member(o).id}
    intents.hold([{k: c.get(k, lambda v: v)(v) for k, v in each.items()} for each in given])
