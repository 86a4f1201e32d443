from contextlib import closing
from itertools import combinations

import numpy as np
import pytest

from bikes.genetics.genes import get_genes
from bikes.genetics.mutations import Mutations
from bikes.runs.archive.records import Parent
from bikes.viewer.display import open_offscreen
from bikes.viewer.graphics.style import GOLD
from bikes.viewer.renderers.base import View
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.screens.replay import ReplayScreen
from bikes.viewer.snapshots import DisplayedAgent
from bikes.viewer.widgets.birth import Birth
from tests.viewer.driver import create_replay_config, play_screen, requires_display


def test_many_bikes_on_one_spot_do_not_hide_those_elsewhere():
    screen = ReplayScreen(create_replay_config("dunes"), is_interactive=False)
    playback, spec = screen.playback, create_replay_config("meadow").champions[0].agent
    playback.add_agents([opponent := DisplayedAgent(spec, "opponent", GOLD)])
    play_screen(screen, 1.2)
    screen.view.shows_panels, screen.view.zoom = False, 0.6
    with closing(open_offscreen(1280, 720)) as surface:
        before = np.asarray(surface.render_image(screen.draw))
        playback.add_agents([DisplayedAgent(spec, "child", GOLD) for _ in range(300)])
        screen.update(0)
        after = np.asarray(surface.render_image(screen.draw))
    assert len(playback.standings) == 302
    assert playback.bikes[opponent].snapshot.pose.x > 2
    assert 0 < np.ptp(np.flatnonzero((after != before).any(axis=(0, 2)))) < 90  # px: one bike


@requires_display
@pytest.mark.parametrize(("scene", "panel_count"), [("dunes", 9), ("arena", 7)])
def test_drawn_panels_fit_and_do_not_overlap(ui, scene, panel_count, monkeypatch):
    ui.start_training(f"scene={scene}")
    ui.screen.is_turbo = True  # gives the status panel its greatest height
    parents = tuple(Parent(1, index, 0.25) for index in range(4))
    genes = tuple(get_genes(ui.screen.batch.genomes[0]))
    tallest_birth = Birth(2, parents, Mutations(changed=genes[:6]))
    monkeypatch.setattr(ui.screen.overview, "find_birth", lambda _: tallest_birth)
    canvas, boxes = ui.window.canvas, []
    monkeypatch.setattr(canvas, "draw_box", lambda rect, _, radius: boxes.append((rect, radius)))
    for size in (800, 600), (1280, 720), (2560, 1440), (900, 1400):
        boxes.clear()
        canvas.begin_frame(*size)
        ui.screen.draw(canvas)
        panels = [rect for rect, radius in boxes if radius == 9]
        assert len(panels) == panel_count
        assert 144 in [rect.height for rect in panels]  # the birth card, with all of its rows
        assert [rect for rect in panels if rect.height <= 50] == [ui.screen.overview.timeline.rect]
        assert all(canvas.frame.contains(corner) for rect in panels for corner in rect.corners)
        for a, b in combinations(panels, 2):
            assert not a.overlaps(b), size


@pytest.mark.parametrize(("distance", "is_cut"), [(20, False), (200, True)])
def test_the_camera_pans_to_a_near_target_and_cuts_to_a_far_one(distance, is_cut):
    camera = Camera(0j, View())
    camera.follow_target(complex(distance, 5), 10, 1 / 60)
    assert (abs(camera.focus - complex(distance, 5)) < 0.01) == is_cut
