"""The `settings` subcommand, and the reference page that it writes."""
import re
import tomllib
import unittest

from support import SOURCE, ProgramTest


class SettingsTest(ProgramTest):
    def test_each_source_overrides_the_one_before(self):
        (self.folder / "mine.toml").write_text("[model]\nsize = 64\nsigma = 0.5\n")
        arguments = ["settings", "--set", "model.sigma=2", "--config", "mine.toml",
                     "--preset", "vanhateren"]
        settings = tomllib.loads(self.call(*arguments)[1])
        self.assertTrue(settings["data"]["log"])
        self.assertEqual((settings["model"]["size"], settings["model"]["sigma"]), (64, 2.0))
        self.assertEqual(self.report(*arguments)["model.size"], 64)

    def test_the_papers_presets_exist(self):
        promised = "vanhateren vanhateren-best recovery mnist mnist-pca berkeley cifar10".split()
        self.assertLessEqual(set(promised), set(self.report("settings", "--list")))

    def test_the_reference_page_has_each_key_once(self):
        page = self.call("settings", "--reference")[1]
        kinds = re.findall(r"^\| `([\w-]+)`", page.split("## Kinds of model")[1], re.MULTILINE)
        keys = {key for kind in kinds
                for key in self.report("settings", "--set", f"model.kind={kind}")}
        self.assertIn("model.scales", keys)
        self.assertCountEqual(re.findall(r"^\| `(\w+\.\w+)`", page, re.MULTILINE), keys)

    def test_the_reference_page_is_current(self):
        self.assertEqual(
            self.call("settings", "--reference")[1], (SOURCE / "docs/settings.md").read_text(),
            "Run: ./dev run settings --reference > docs/settings.md")


if __name__ == "__main__":
    unittest.main()
