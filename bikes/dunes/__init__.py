"""The dunes simulation: tracks, the bike, its sensors and the rules of a ride."""

from bikes.dunes.bike import Bike
from bikes.dunes.ride import Ride, drive
from bikes.dunes.rules.endings import Outcome
from bikes.dunes.sensors import SENSORS
from bikes.dunes.terrain.config import TrackConfig, load_track
from bikes.dunes.terrain.track import Track

__all__ = ["SENSORS", "Bike", "Outcome", "Ride", "Track", "TrackConfig", "drive", "load_track"]
