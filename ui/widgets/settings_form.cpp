#include "ui/widgets/settings_form.h"

#include <algorithm>

#include "ui/widgets/fold.h"
#include "ui/widgets/setting_editor.h"

namespace patchscope {
namespace {

QVBoxLayout* form_column(QWidget* owner) {
  auto* layout = new QVBoxLayout(owner);
  layout->setContentsMargins({});
  layout->setSpacing(5);
  return layout;
}

bool same_control(const Setting& a, const Setting& b) {
  return a.key == b.key && a.initial == b.initial && a.help == b.help && a.choices == b.choices &&
         a.low == b.low && a.high == b.high && a.applies == b.applies;
}

}  // namespace

SettingsForm::SettingsForm(QWidget* parent) : QWidget(parent) { form_column(this); }

void SettingsForm::set_declarations(const std::vector<Setting>& declarations) {
  if (std::ranges::equal(declarations, editors_, same_control, {}, &SettingEditor::setting)) return;
  if (content_) {
    // One of its controls may be the sender of the signal that led here.
    content_->setParent(nullptr);
    content_->deleteLater();
  }
  editors_.clear();
  content_ = new QWidget;
  QVBoxLayout* common = form_column(content_);
  auto* folded = new QWidget;
  QVBoxLayout* advanced = form_column(folded);
  for (const Setting& setting : declarations) {
    editors_.push_back(new SettingEditor(
        setting, [this, key = setting.key](const Value& value) { emit edited(key, value); }));
    (setting.advanced ? advanced : common)->addWidget(editors_.back());
  }
  more_ = new Fold(tr("More"), folded, Fold::Rank::minor);
  common->addWidget(more_);
  layout()->addWidget(content_);
}

void SettingsForm::show_values(const Settings& values, const Settings* in_effect) {
  bool any_advanced = false;
  for (SettingEditor* editor : editors_) {
    const Setting& setting = editor->setting();
    const bool applies =
        values.contains(setting.key) && (!setting.applies || setting.applies(values));
    editor->setHidden(!applies);
    if (!applies) continue;
    any_advanced = any_advanced || setting.advanced;
    const Value& value = values.at(setting.key);
    editor->show_value(value, in_effect && in_effect->contains(setting.key) &&
                                  in_effect->at(setting.key) != value);
  }
  if (more_) more_->setHidden(!any_advanced);
}

void SettingsForm::set_remark(const std::string& key, const QString& remark) {
  for (SettingEditor* editor : editors_) {
    if (editor->setting().key == key) editor->set_remark(remark);
  }
}

}  // namespace patchscope

#include "moc_settings_form.cpp"
