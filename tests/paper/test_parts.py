"""Single steps of the paper, on constructed cases."""

from dataclasses import replace

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints
from famgui.inference.continuity import UNGROUPED
from famgui.inference.paper.classifiers import CHILD, FATHER, GRANDFATHER, GRANDMOTHER, MOTHER, RELATIONSHIPS
from famgui.inference.paper.collection import Collection
from famgui.inference.paper.identities import initial_clusters, most_likely, updated_clusters
from famgui.inference.paper.postprocess import post_process
from famgui.inference.paper.stages import RoleLabels, infer_identities
from famgui.inference.paper.verification import CLOTHING, same_person_odds
from tests.support.simulate import World


def collection_of(faces):
    return Collection.of(faces, Constraints(), np.full(len(faces), NOBODY))


def test_there_are_nineteen_relationships():
    assert len(set(RELATIONSHIPS[RELATIONSHIPS >= 0])) == 19
    assert RELATIONSHIPS[FATHER, MOTHER] == RELATIONSHIPS[GRANDFATHER, GRANDMOTHER]
    assert RELATIONSHIPS[FATHER, MOTHER] != RELATIONSHIPS[MOTHER, FATHER]


def test_pruning_drops_someone_with_two_faces():
    world = World()
    often, seldom = world.person(1980, True), world.person(1980, False)
    for person in [often] * 6 + [seldom] * 2:
        world.photo(2020, [person], event=1)
    labels = most_likely(initial_clusters(collection_of(world.develop()[0])))
    assert labels.tolist() == [0] * 6 + [UNGROUPED] * 2


def test_the_update_gathers_faces_that_no_cluster_held(household):
    faces, truth = household
    labels = np.where(np.arange(len(faces)) < 70, truth.persons - 1, UNGROUPED)
    updated = most_likely(updated_clusters(collection_of(faces), labels))
    assert np.array_equal(updated[:70], labels[:70])
    assert np.any(updated[70:] != UNGROUPED)
    assert np.all((updated == truth.persons - 1) | (updated == UNGROUPED))


def test_verification_learns_clothes_only_where_they_tell_people_apart(household):
    faces, truth = household
    same = truth.persons[:, None] == truth.persons

    def separation(clothing):
        collection = collection_of(replace(faces, clothing=clothing))
        odds = same_person_odds(collection, truth.persons - 1, cues=(CLOTHING,))
        return odds[same].mean() - odds[~same].mean()

    assert separation(faces.clothing) > 0.3
    assert abs(separation(np.zeros_like(faces.clothing))) < 1e-6


def test_pair_terms_overrule_a_weak_identity_and_keep_a_photo_unique(household):
    faces = replace(household[0].take(np.arange(5)), photos=np.array([1, 2, 3, 4, 4]))
    probabilities = np.array([[0.9, 0.1], [0.9, 0.1], [0.4, 0.6], [0.95, 0.1], [0.9, 0.8]])
    odds = np.zeros((5, 5))
    odds[2, :2] = odds[:2, 2] = 2
    assert infer_identities(collection_of(faces), probabilities, odds).tolist() == [0, 0, 0, 0, 1]


def test_post_processing_splits_by_role_and_merges_only_adults(household):
    faces = replace(household[0].take(np.arange(7)), photos=np.arange(7))
    roles = RoleLabels(
        of_faces=np.array([FATHER, FATHER, MOTHER, FATHER, CHILD, CHILD, MOTHER]),
        of_clusters=np.array([FATHER, FATHER, CHILD, CHILD, MOTHER]),
    )
    family = post_process(collection_of(faces), np.array([0, 0, 0, 1, 2, 3, 4]), roles)
    assert family.labels.tolist() == [0, 0, 3, 0, 1, 2, 3]
