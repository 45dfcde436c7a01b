#include "ui/panels/settings_panel.h"

#include <QBoxLayout>

#include "core/config/schema.h"

namespace patchscope {

std::vector<Setting> section_declarations(const Settings& settings, Section section) {
  std::vector<Setting> chosen;
  for (const Setting& setting : declarations(settings.text("model.kind"))) {
    if (setting.section == section && setting.key != "model.kind") chosen.push_back(setting);
  }
  return chosen;
}

SettingsPanel::SettingsPanel(Workspace& workspace, const QString& title, Section section)
    : Page(workspace, title), section_(section), form_(new SettingsForm) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(4);
  layout->addWidget(form_);
  connect(form_, &SettingsForm::edited, this, [this](const std::string& key, const Value& value) {
    if (!ready()) return;
    document().rewind(nullptr);
    document().set(key, value);
  });
}

bool SettingsPanel::applies(const Document& document) const {
  if (!document.trainable())
    return section_ == Section::prior && document.run().model().prior_curve();
  return std::ranges::any_of(declarations(document.settings().text("model.kind")),
                             [this](const Setting& setting) {
                               return setting.section == section_ && setting.key != "model.kind";
                             });
}

void SettingsPanel::refresh() {
  // A past moment shows the settings that it had, and a change goes back to the latest.
  const bool past = document().rewound() && !document().needs_reset();
  const Settings& values = past ? document().shown()->settings : document().settings();
  const Settings& in_effect = past ? values : document().applied_settings();
  form_->setVisible(document().trainable());
  if (values == shown_ && in_effect == shown_in_effect_) return;
  shown_ = values;
  shown_in_effect_ = in_effect;
  form_->set_declarations(section_declarations(values, section_));
  form_->show_values(values, &in_effect);
}

}  // namespace patchscope
