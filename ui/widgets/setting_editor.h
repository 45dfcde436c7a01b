#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSlider>
#include <QTimer>
#include <functional>

#include "core/base/settings.h"
#include "ui/widgets/notice.h"

namespace patchscope {

/// The control that a setting's declaration calls for. The control is named after the setting's
/// key, and its slider, if any, after the key and ":slider".
class SettingEditor : public QWidget {
 public:
  /// `edited` only ever receives values that the declaration allows.
  SettingEditor(Setting setting, std::function<void(const Value&)> edited);

  const Setting& setting() const { return setting_; }
  /// `waiting` marks a value that the run has not taken up yet.
  void show_value(const Value& value, bool waiting);
  /// A quiet line under the control, named after the key and ":remark". An empty one takes no room.
  void set_remark(const QString& remark);

 private:
  QWidget* make_control();
  void add_slider();
  void take_text();
  int slider_position(double value) const;
  Value slider_value(int position) const;

  Setting setting_;
  std::function<void(const Value&)> edited_;
  Value value_;
  QCheckBox* flag_ = nullptr;
  QComboBox* choice_ = nullptr;
  QLineEdit* field_ = nullptr;
  QSlider* slider_ = nullptr;
  QLabel* remark_;
  QLabel* waiting_;
  Notice* problem_;
  QTimer fading_;  ///< A refused value changed nothing, so its message need not stay.
};

}  // namespace patchscope
