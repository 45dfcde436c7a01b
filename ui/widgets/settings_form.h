#pragma once

#include <QWidget>
#include <vector>

#include "core/base/settings.h"

namespace patchscope {

class SettingEditor;

/// Controls built from declarations. Each has a tooltip, hides while it does not apply and folds
/// away if it is advanced. A value that is not allowed gets a message in place.
///
/// The form holds no values of its own: answer edited() with show_values().
class SettingsForm : public QWidget {
  Q_OBJECT

 public:
  explicit SettingsForm(QWidget* parent = nullptr);

  /// Cheap when they are the ones that it already shows.
  void set_declarations(const std::vector<Setting>& declarations);
  /// Values that differ from `in_effect`, if given, are marked as waiting for a reset.
  void show_values(const Settings& values, const Settings* in_effect = nullptr);
  /// A quiet line under the control of `key`, if there is one. An empty remark removes it.
  void set_remark(const std::string& key, const QString& remark);

 signals:
  void edited(const std::string& key, const patchscope::Value& value);

 private:
  std::vector<SettingEditor*> editors_;
  QWidget* content_ = nullptr;
  QWidget* more_ = nullptr;
};

}  // namespace patchscope
