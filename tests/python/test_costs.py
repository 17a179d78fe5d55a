"""A cost computes what NumPy does, from quantities that mean the same everywhere."""

import numpy as np
import pytest

import thew
from thew._trials.threats import NAME, standing

LARGEST = np.finfo(np.float32).max


def first_terms(cost, sim=None, **inputs):
    sim = sim or standing()
    sim[NAME].intend(thew.Pursue(cost, **inputs))
    sim.step()
    return sim[NAME].cost_terms[: len(cost.terms)]


EXPRESSIONS = [
    lambda a, v: a + 2 * a - 1 / a,
    lambda a, v: abs(-a) ** 3 + a**-2 + a**0.5 + a**1.7 + 2**a,
    lambda a, v: np.sin(a) + np.cos(7 * a) * np.tan(a) + np.tanh(a),
    lambda a, v: np.arctan2(a, -1) + np.arcsin(a) * np.arccos(a) + np.arctan(a),
    lambda a, v: np.exp(a) + np.log(a) + np.hypot(a, 2) + np.sign(-a),
    lambda a, v: np.where((a > 0.5) & ~(a >= 0.8) | (a < 0), 3, 5),
    lambda a, v: np.clip(v, -0.1, a) @ v + np.dot(v, [1, 2, 3]),
    lambda a, v: np.linalg.norm(np.cross(v, (a, 1, 2))) + np.mean(v) + np.max(v) * np.min(v),
    lambda a, v: (np.arange(6).reshape(2, 3) @ v).sum() + sum(v) + np.stack([a, 1])[0],
    lambda a, v: np.concatenate([v[:2], [a]])[::-1] * np.array([a, 1, 2]),
]


def test_a_cost_computes_what_numpy_does():
    def everything(body):
        for i, expression in enumerate(EXPRESSIONS):
            body.want(f"e{i}", expression(body.amount(0, 1), body.target((0, 0, 0), (1, 2, -0))))

    plain = [each(np.float64(0.7), np.array([0.5, 1, 0])) for each in EXPRESSIONS]
    expected = [np.sum(np.square(each)) for each in plain]
    assert first_terms(thew.Cost(everything), amount=0.7) == pytest.approx(expected, rel=1e-4)


EXPONENTS = [2, 3, -1, 0, 17, 18, 0.5, 1.5, np.int64(3), np.float32(2), [2, 3, 4], np.arange(3)]
UNARY = [np.negative, abs, np.square, np.sign, np.sqrt, np.log, np.exp, np.sin, np.cos, np.tanh]
UNARY += [np.arctan, np.arcsin, np.arccos, np.logical_not, np.invert]
UNARY += [np.sum, np.mean, np.max, np.min, np.all, np.any]
BINARY = [np.add, np.subtract, np.multiply, np.divide, np.minimum, np.maximum, np.hypot, np.power]
BINARY += [np.less, np.less_equal, np.greater, np.greater_equal]
BINARY += [np.logical_and, np.logical_or, np.bitwise_and, np.bitwise_or]
LEAVES = [
    lambda a, v: a,
    lambda a, v: v,
    lambda a, v: v[0],
    lambda a, v: v[2] - 3,
    lambda a, v: v > 0,
    lambda a, v: a < 0,
]


def random_expression(random, depth):
    def one_of(options):
        return options[random.integers(len(options))]

    if depth == 0:
        return one_of(LEAVES)
    x, y, z = (random_expression(random, random.integers(depth)) for _ in range(3))
    unary, binary, power = one_of(UNARY), one_of(BINARY), one_of(EXPONENTS)
    return one_of(
        [
            lambda *given: unary(x(*given)),
            lambda *given: binary(x(*given), y(*given)),
            lambda *given: binary(x(*given), y(*given)),
            lambda *given: x(*given) ** power,
            lambda *given: np.where(x(*given), y(*given), z(*given)),
        ]
    )


def test_random_expressions_come_to_what_numpy_gives_or_are_refused():
    sim, compared = standing(), 0
    start, amount, vector = sim.snapshot(), -1.25, np.array([0.375, 0, -2])
    for seed in range(400):
        expression = random_expression(np.random.default_rng(seed), 3)

        def cost(body, expression=expression):
            value = expression(body.amount(-2, 2), body.target(vector, vector))
            body.want("size", value)
            body.want("sign", value - 1)

        try:
            with np.errstate(all="ignore"):
                plain = np.asarray(expression(np.float64(amount), vector), float)
            traced = thew.Cost(cost, manners=False)
        except (TypeError, ValueError):
            continue
        sim.restore(start)
        expected = np.array([np.sum(plain**2), np.sum((plain - 1) ** 2)])
        expected[~(expected < LARGEST)] = LARGEST
        terms = first_terms(traced, sim, amount=amount)
        assert terms == pytest.approx(expected, rel=5e-3, abs=1e-5), seed  # NumPy may use float16.
        compared += 1
    assert compared > 300


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        (lambda t: (t > 0) + (t > 1), "numpy.add of two conditions"),
        (lambda t: t & (t > 1), "`&` takes conditions"),
        (lambda t: ~t, "`~` takes conditions"),
        (lambda t: np.dot(t * np.ones(2), np.ones((2, 2, 2))), "no dot product"),
    ],
)
def test_what_numpy_would_take_another_way_is_refused(expression, message):
    with pytest.raises((TypeError, ValueError), match=message):
        thew.Cost(lambda body: body.want("a", expression(body.time)))


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (lambda t: np.maximum(0, np.sqrt(-1 - t)), "'odd' came to -?nan"),
        (lambda t: np.log(t - t), "'odd' came to inf"),
        (lambda t: 1e4 + t, "'odd' came to .* too large"),
    ],
)
def test_a_term_that_cannot_be_learnt_from_stops_the_practice(value, message, monkeypatch):
    monkeypatch.setattr("thew._practice.cases._BODIES", 1)
    with pytest.raises(ValueError, match=message):
        thew.practise(lambda b: b.want("odd", value(b.time)), lessons=10, progress=False)


def everything(body):
    feet = [f"{part}_{side}" for part in ("foot", "toes") for side in "lr"]
    for name, value in {
        "places": [body.position("head"), body.com, body.tip(), body.axis("spine_upper", "z")],
        "velocities": [body.velocity("pelvis"), body.com_velocity],
        "spins": [body.spin("pelvis") / 10, body.angular_momentum],
        "height": body.height("head"),
        "load": sum(body.load(part) for part in feet),
        "efforts": [body.grip(), body.exertion("knee_l")],
        "joint": [body.angle("knee_l"), body.speed("knee_l") / 10],
        "labels": [body.fallen, body.standing],
    }.items():
        body.want(name, value, weight=1e-3)


@pytest.fixture(scope="module")
def practised():
    options = {"weapon": "mace", "variety": 0, "duration": 1, "trials": 0, "progress": False}
    return thew.practise(thew.Cost(everything, manners=False), lessons=10, **options)


def sizes(skill, scene):
    sim = standing(scene, weapon="mace")
    sim.run(0.5, record=False)
    sim[NAME].intend(thew.Perform(skill))
    costs = sim.run(1)[NAME].costs
    return {name: np.sqrt(1e3 * np.nanmean(values)) for name, values in costs.items()}


@pytest.mark.parametrize("velocity", [(1, 0, 0), (-0.5, 2, 0)])
def test_each_quantity_is_the_same_on_a_deck_that_drifts(practised, velocity):
    def on_a_deck(velocity):
        scene = thew.Scene()
        scene.add_terrain(thew.terrain.Platform((30, 30, 0.2), velocity=velocity))
        return sizes(practised, scene)

    assert on_a_deck(velocity) == pytest.approx(on_a_deck((0, 0, 0)), abs=0.1)


@pytest.mark.parametrize("gravity", [1.62, 3.71, 13])
def test_a_body_that_stands_bears_one_body_weight_in_any_gravity(practised, gravity):
    assert sizes(practised, thew.Scene(gravity=gravity))["load"] == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("height", [0.2, 0.27, 0.34, 0.41])
def test_an_impact_between_two_actions_is_felt_at_its_full_speed(height):
    def cost(body):
        body.want("hardest", body.most(body.impact("foot_l")), weight=1e-6)
        body.stand()

    scene = thew.Scene()
    scene.add_character(NAME, position=(0, 0, height))
    sim = thew.Simulation(scene)
    sim[NAME].intend(thew.Pursue(cost))
    hardest = np.sqrt(1e6 * sim.run(0.5)[NAME].costs["hardest"][-1])
    # A sole that lands on its edge then slaps down faster.
    assert 0.85 < hardest / np.sqrt(2 * 9.81 * height) < 2
