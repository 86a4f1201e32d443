"""The NEAT paper's tasks. Each scores a generation, and says whether it holds a solution."""

import math
from itertools import product

import numpy as np
from msgspec.structs import replace

from bikes.neat import NeatSettings, Network

XOR_CASES = (((0.0, 0.0), 0.0), ((0.0, 1.0), 1.0), ((1.0, 0.0), 1.0), ((1.0, 1.0), 0.0))
POLE_DECISIONS = 100_000
SHORT_DECISIONS = 1000  # of the fitness and the generalization test without velocities
REQUIRED_STARTS = 200  # of 625
_START = 0.0, 0.0, math.radians(4), 0.0, 0.0, 0.0
_HIDDEN_VELOCITY_START = 0.0, 0.0, math.radians(4.5), 0.0, 0.0, 0.0
_START_LIMITS = 2.16, 1.35, math.radians(3.6), math.radians(8.6)
_SCALES = 4.8, 2.0, 0.52, 2.0, 0.52, 2.0  # of the inputs, as in the paper
_MAX_POSITION, _MAX_ANGLE, _MIN_FORCE = 2.4, math.radians(36), 10 / 256  # m, rad, N

# Population size and settings for each task.
_NOISELESS_SETTINGS = NeatSettings(
    learning_rate=1, step_rate=1
)  # exact scores allow fast adaptation
XOR_SETUP = (
    24,
    replace(
        _NOISELESS_SETTINGS,
        parents=0.1,
        patience=5,
        initial_weight=2,
        bias_step=0.7,
        neutral_input=0.5,
        covariance_rate=0.1,
        neuron_cost=0.05,
        max_stagnation=30,
    ),
)
# The poles are symmetric, so a bias cannot help, and they need no hidden neuron.
_POLE_SETTINGS = replace(
    _NOISELESS_SETTINGS,
    activation="tanh",
    max_stagnation=30,
    initial_weight=1,
    bias_step=0,
    parents=0.5,
    covariance_rate=0.25,
    add_neuron=0,
    remove_link=0,
)
POLE_SETUP = 16, _POLE_SETTINGS
MEMORY_SETUP = 16, replace(_POLE_SETTINGS, recurrent=True)


def evaluate_xor(genomes):
    """A solution has all four outputs on the correct side of 0.5."""
    networks = map(Network, genomes)
    errors = np.abs(
        [[each(case)[0] - expected for case, expected in XOR_CASES] for each in networks]
    )
    return 4 - np.square(errors).sum(axis=1), (errors < 0.5).all(axis=1).any()


def _compute_derivatives(speed, angle1, omega1, angle2, omega2, force, library):
    """Wieland's equations: a 1 kg cart, and poles of 1 m and 0.1 m. Return the accelerations."""
    sin1, cos1 = library.sin(angle1), library.cos(angle1)
    sin2, cos2 = library.sin(angle2), library.cos(angle2)
    hinge1 = 0.000002 / (0.1 * 0.5) * omega1 - 9.8 * sin1
    hinge2 = 0.000002 / (0.01 * 0.05) * omega2 - 9.8 * sin2
    force = force - library.copysign(0.0005, speed) * (speed != 0)
    force += 0.1 * (0.5 * omega1 * omega1 * sin1 + 0.75 * cos1 * hinge1)
    force += 0.01 * (0.05 * omega2 * omega2 * sin2 + 0.75 * cos2 * hinge2)
    acceleration = force / (1 + 0.1 * (1 - 0.75 * cos1 * cos1) + 0.01 * (1 - 0.75 * cos2 * cos2))
    alpha1 = -0.75 / 0.5 * (acceleration * cos1 + hinge1)
    return acceleration, alpha1, -0.75 / 0.05 * (acceleration * cos2 + hinge2)


def _step_cart(state, force, library=math, dt=0.01):
    """Take one decision's two Runge-Kutta steps. With `library=np`, the values are arrays."""
    x, v, p, q, r, s = state  # position and speed, then each pole's angle and angular velocity
    h, arguments = dt / 2, (force, library)
    for _ in range(2):
        a1, b1, c1 = _compute_derivatives(v, p, q, r, s, *arguments)
        v2, q2, s2 = v + h * a1, q + h * b1, s + h * c1
        a2, b2, c2 = _compute_derivatives(v2, p + h * q, q2, r + h * s, s2, *arguments)
        v3, q3, s3 = v + h * a2, q + h * b2, s + h * c2
        a3, b3, c3 = _compute_derivatives(v3, p + h * q2, q3, r + h * s2, s3, *arguments)
        v4, q4, s4 = v + dt * a3, q + dt * b3, s + dt * c3
        a4, b4, c4 = _compute_derivatives(v4, p + dt * q3, q4, r + dt * s3, s4, *arguments)
        k = dt / 6
        x, v = x + k * (v + 2 * (v2 + v3) + v4), v + k * (a1 + 2 * (a2 + a3) + a4)
        p, q = p + k * (q + 2 * (q2 + q3) + q4), q + k * (b1 + 2 * (b2 + b3) + b4)
        r, s = r + k * (s + 2 * (s2 + s3) + s4), s + k * (c1 + 2 * (c2 + c3) + c4)
    return x, v, p, q, r, s


def _has_failed(state):
    x, _, angle1, _, angle2, _ = state
    return (abs(x) > _MAX_POSITION) | (abs(angle1) > _MAX_ANGLE) | (abs(angle2) > _MAX_ANGLE)


def balance_poles(genome, state, max_decisions):
    """Return the state after each decision survived. With three inputs, velocities are hidden.

    The activation must be tanh. The output × 10 N is the force, which is never 0.
    """
    network, stride, states = Network(genome).function, 6 // genome.inputs, []
    scales = _SCALES[::stride]
    for _ in range(max_decisions):
        force = 10 * network([s / k for s, k in zip(state[::stride], scales, strict=True)])[0]
        state = _step_cart(state, math.copysign(max(abs(force), _MIN_FORCE), force))
        if _has_failed(state):
            break
        states.append(state)
    return states


def evaluate_double_pole(genomes):
    """The score is the decisions survived, and a solution survives `POLE_DECISIONS`."""
    scores = []
    for genome in genomes:
        scores.append(len(balance_poles(genome, _START, POLE_DECISIONS)))
        if scores[-1] == POLE_DECISIONS:
            return scores, True
    return scores, False


def count_balanced_starts(genome):
    """Return from how many of 625 starts `genome` survives `SHORT_DECISIONS` without velocities.

    The count ends early once it is below `REQUIRED_STARTS`.
    """
    starts = np.array(list(product((-0.9, -0.5, 0.0, 0.5, 0.9), repeat=4))) * _START_LIMITS
    state, network = np.pad(starts.T, ((0, 2), (0, 0))), Network(genome)
    for _ in range(SHORT_DECISIONS):
        force = 10 * network(state[::2] / np.array(_SCALES[::2])[:, None])[0]
        state = np.array(_step_cart(state, np.copysign(abs(force).clip(_MIN_FORCE), force), np))
        is_active = ~_has_failed(state)
        state, network.state[:] = state[:, is_active], [each[is_active] for each in network.state]
        if state.shape[1] < REQUIRED_STARTS:
            break
    return state.shape[1]


def evaluate_hidden_velocities(genomes):
    """Gruau's fitness, which penalizes oscillation. The generation's best takes both tests."""
    scores, lengths = [], []
    for genome in genomes:
        states = balance_poles(genome, _HIDDEN_VELOCITY_START, SHORT_DECISIONS)
        damping = 0.75 / np.abs(states[-100:])[:, :4].sum() if len(states) >= 100 else 0.0
        scores.append(0.1 * len(states) / SHORT_DECISIONS + 0.9 * damping)
        lengths.append(len(states))
    best = genomes[index := int(np.argmax(scores))]
    is_solved = (
        lengths[index] == SHORT_DECISIONS
        and count_balanced_starts(best) >= REQUIRED_STARTS
        and len(balance_poles(best, _HIDDEN_VELOCITY_START, POLE_DECISIONS)) == POLE_DECISIONS
    )
    return scores, is_solved


def count_evaluations(task, population, max_count):
    """Count genomes to the end of the generation that solves `task`; None past `max_count`."""
    count = 0
    while count < max_count:
        genomes = population.ask()
        count += len(genomes)
        scores, is_solved = task(genomes)
        if is_solved:
            return count
        population.tell(scores)
    return None
