import re
from string import Formatter

import pytest

from installer.translations import (
    LANGUAGES,
    LOCALES,
    all_translations,
    catalog_path,
    messages_in,
    source_folders,
    translations_in,
)

pytestmark = pytest.mark.parametrize("language", LANGUAGES)


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


@pytest.fixture(scope="module")
def messages():
    return {folder: set(messages_in(folder)) for folder in source_folders()}


def test_each_catalog_has_exactly_its_folders_messages(language, messages):
    faults = {
        folder.name: wrong
        for folder, texts in messages.items()
        if (wrong := texts ^ set(translations_in(catalog_path(folder, language))))
    }
    assert faults == {}


def test_placeholders_match(language):
    translations = all_translations(language).items()
    assert [text for text, translated in translations if placeholders(text) != placeholders(translated)] == []


def test_one_text_has_one_translation(language):
    merged = all_translations(language)
    catalogs = map(translations_in, (LOCALES / language).glob("*.po"))
    assert [text for catalog in catalogs for text, translated in catalog.items() if merged[text] != translated] == []


def test_no_korean_particle_depends_on_a_placeholder(language):
    particle = re.compile(r"\}”?(은|는|이|가|을|를|과|와|로|으로)(?![가-힣])")
    assert [text for text in all_translations(language).values() if particle.search(text)] == []
