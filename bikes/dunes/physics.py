"""A Box2D world with one track and one bike in it."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import Box2D as b2  # noqa: N813
import msgspec

from bikes.dunes.bike import Bike
from bikes.dunes.ground import Fixture, define_fixture, get_ground
from bikes.dunes.terrain.track import APRON, Track
from bikes.files.validation import validate

TICK_SECONDS = 1 / 60  # s
VELOCITY_ITERATIONS, POSITION_ITERATIONS = 8, 3
START_X = -2.5  # m; the whole bike stands behind the start line, where the ground is level
TYRE_FRICTION, HULL_FRICTION = 2.0, 0.3
SPRING_DAMPING = 0.6  # share of critical
LOOKAHEAD = 20.0  # m of ground that is loaded ahead of the bike


class Pose(NamedTuple):
    """Positions in m and anticlockwise angles in radians. x, y is the chassis' origin."""

    x: float
    y: float
    angle: float
    rear_x: float
    rear_y: float
    rear_angle: float
    front_x: float
    front_y: float
    front_angle: float


@lru_cache(maxsize=256)
def _define_bike_fixtures(bike: Bike) -> list[Fixture]:
    """Hull, rear wheel, front wheel. `bike` is validated, as Box2D aborts on invalid shapes."""
    validate(msgspec.to_builtins(bike), Bike, "bike")
    hull = b2.b2PolygonShape(vertices=list(bike.outline))
    fixtures = [define_fixture(hull, friction=HULL_FRICTION, groupIndex=-1)]
    for radius, mass in zip(bike.radii, bike.wheel_masses, strict=True):
        density = mass / (math.pi * radius**2)
        # Box2D mixes two frictions as the root of their product.
        material = {"density": density, "friction": TYRE_FRICTION**2, "groupIndex": -1}
        fixtures.append(define_fixture(b2.b2CircleShape(radius=radius), **material))
    return fixtures


class World:
    """The ground of `track` and one bike. Reuse gives the same rides as a new world."""

    def __init__(self, track: Track) -> None:
        self.track = track
        self.box2d = b2.b2World(gravity=(0.0, -track.gravity), doSleep=False)
        self._ground = get_ground(track)
        self._start_height = track.get_height(0.0)
        self._ground_body = self.box2d.CreateStaticBody()
        # On a body of their own, the arches' contacts with any part of the bike form one list.
        self._arch_body: Any = self.box2d.CreateStaticBody() if track.has_obstacles else None
        self._segment_count, self._next_segment_x = 0, -APRON
        self.load_ground(START_X)
        self.chassis: Any = None
        self.wheels: list[Any] = []
        self.joints: list[Any] = []
        self._waist = 0.0, 0.0

    def load_ground(self, x: float) -> float:
        """Create the ground up to `LOOKAHEAD` past `x` (m). Return the x for the next call."""
        while self._next_segment_x < x + LOOKAHEAD:
            segment = self._ground.get_segment(self._segment_count)
            for definition, _ in segment.ground:
                self._ground_body.CreateFixture(definition)
            for definition, _ in segment.arches:
                self._arch_body.CreateFixture(definition)
            self._segment_count, self._next_segment_x = self._segment_count + 1, segment.end
        return self._next_segment_x - LOOKAHEAD

    def spawn(self, bike: Bike) -> None:
        """Replace the current bike with `bike`, at rest behind the start line."""
        (hull, _), *tyres = _define_bike_fixtures(bike)
        if self.chassis is not None:
            for body in (self.chassis, *self.wheels):
                self.box2d.DestroyBody(body)
        self.box2d.continuousPhysics = False
        floor = self._start_height + bike.travel + max(bike.radii) + 0.02
        self.chassis = self._create_body(START_X, floor, hull)
        mass, inertia, centre = bike.chassis_mass, bike.chassis_inertia, bike.centre
        inertia_at_origin = inertia + mass * math.hypot(*centre) ** 2
        self.chassis.massData = b2.b2MassData(mass=mass, center=centre, I=inertia_at_origin)
        self.wheels = [
            self._create_body(START_X + x, floor + y, tyre)
            for (x, y), (tyre, _) in zip(bike.axles, tyres, strict=True)
        ]
        self.joints = [self._create_suspension(bike, side, mass, inertia) for side in (0, 1)]
        self._waist = bike.waist

    def _create_body(self, x: float, y: float, fixture: Any) -> Any:
        definition = b2.b2BodyDef()
        definition.type, definition.position = b2.b2_dynamicBody, (x, y)
        body = self.box2d.CreateBody(definition)
        body.CreateFixture(fixture)
        return body

    def _create_suspension(self, bike: Bike, side: int, chassis_mass: float, inertia: float) -> Any:
        wheel, axle = self.wheels[side], bike.axles[side]
        # Box2D tunes a spring to the joint's effective mass; rescale it to the chassis' mass.
        lever = axle[0] - bike.centre[0]
        effective_mass = 1 / (1 / chassis_mass + 1 / wheel.mass + lever**2 / inertia)
        scale = math.sqrt(chassis_mass / 2 / effective_mass)
        joint = b2.b2WheelJointDef()
        joint.bodyA, joint.bodyB = self.chassis, wheel
        joint.localAnchorA, joint.localAxisA = axle, (0.0, 1.0)
        joint.frequencyHz, joint.dampingRatio = bike.stiffness * scale, SPRING_DAMPING * scale
        joint.enableMotor = True
        return self.box2d.CreateJoint(joint)

    def has_back_contact(self) -> bool:
        """Return whether the hull touches the ground above its waist."""
        height, slope = self._waist
        for edge in self.chassis.contacts:
            contact = edge.contact
            if contact.touching:
                for point in contact.worldManifold.points[: contact.manifold.pointCount]:
                    local = self.chassis.GetLocalPoint(point)
                    # The margin lets a bike scrape its nose or tail, which end at the waist.
                    if local.y > height + slope * local.x + 0.1:
                        return True
        return False

    def has_arch_contact(self) -> bool:
        """Return whether any part of the bike touches an arch. The track must have obstacles."""
        return any(edge.contact.touching for edge in self._arch_body.contacts)

    def get_pose(self) -> Pose:
        """Return a copy of the bodies' positions and angles."""
        values: list[float] = []
        for body in (self.chassis, *self.wheels):
            position = body.position
            values += position.x, position.y, body.angle
        return Pose(*values)
