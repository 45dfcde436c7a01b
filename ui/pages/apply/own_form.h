#pragma once

#include "ui/widgets/settings_form.h"

namespace patchscope {

/// A form that keeps its own values, for choices that belong to a page and not to the run.
class OwnForm : public SettingsForm {
 public:
  explicit OwnForm(const std::vector<Setting>& declarations) {
    declare(declarations);
    connect(this, &SettingsForm::edited, this, &OwnForm::set);
  }

  /// Replaces the controls, and gives them their defaults.
  void declare(const std::vector<Setting>& declarations) {
    set_declarations(declarations);
    show_values(values_ = default_settings(declarations));
  }

  const Settings& values() const { return values_; }
  void set(const std::string& key, const Value& value) { show_values(values_.set(key, value)); }

 private:
  Settings values_;
};

}  // namespace patchscope
