#pragma once

#include "ui/pages/page.h"
#include "ui/widgets/settings_form.h"

namespace patchscope {

/// The controls of one section of the current run's settings.
class SettingsPanel : public Page {
 public:
  SettingsPanel(Workspace& workspace, const QString& title, Section section);

  bool applies(const Document& document) const override;

 protected:
  void refresh() override;
  SettingsForm& form() const { return *form_; }

 private:
  Section section_;
  SettingsForm* form_;
  Settings shown_;
  Settings shown_in_effect_;
};

/// The declarations of one section for the kind in `settings`, but for the kind itself, which the
/// toolbar holds.
std::vector<Setting> section_declarations(const Settings& settings, Section section);

}  // namespace patchscope
