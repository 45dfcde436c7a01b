#include "ui/widgets/setting_editor.h"

#include <QWheelEvent>
#include <cmath>

#include "core/base/error.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"

namespace patchscope {
namespace {

constexpr int kProblemMs = 10000;
constexpr int kSliderSteps = 200;
/// A logarithmic slider whose range starts at 0 covers this many decades, and 0 at its left end.
constexpr double kSliderDecades = 4;

/// Scrolling a panel must not change the settings that pass under the pointer.
template <typename Control>
class Unscrolled : public Control {
 public:
  Unscrolled() { this->setFocusPolicy(Qt::StrongFocus); }

 protected:
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

/// Undo belongs to the text only while the user is typing, and afterwards to the run.
class SettingField : public QLineEdit {
 protected:
  bool event(QEvent* event) override {
    if (event->type() == QEvent::ShortcutOverride && !isModified()) {
      const auto* key = static_cast<QKeyEvent*>(event);
      if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)) return false;
    }
    return QLineEdit::event(event);
  }
};

bool is_number(const Value& value) {
  return std::holds_alternative<double>(value) || std::holds_alternative<std::int64_t>(value);
}

/// A count whose default, 0, leaves the choice to the program, as its help then explains.
bool has_auto(const Setting& setting) {
  return setting.initial == Value(std::int64_t{0}) && setting.help.find(" 0 ") != std::string::npos;
}

QString field_text(const Setting& setting, const Value& value) {
  return has_auto(setting) && value == setting.initial ? "auto" : to_qt(to_text(value));
}

double log_floor(const Setting& setting) {
  return setting.low > 0 ? setting.low : setting.high * std::pow(10, -kSliderDecades);
}

QString full_label(const Setting& setting) {
  return to_qt(setting.symbol.empty() ? setting.label : setting.label + " " + setting.symbol);
}

QString help_text(const Setting& setting) {
  return QStringLiteral("%1\n\n%2: %3; %4 by default.\n%5")
      .arg(to_qt(setting.help), to_qt(setting.key), to_qt(allowed_values(setting)),
           to_qt(to_text(setting.initial)),
           setting.live ? QObject::tr("Takes effect at once.")
                        : QObject::tr("Takes effect when the run starts again."));
}

}  // namespace

SettingEditor::SettingEditor(Setting setting, std::function<void(const Value&)> edited)
    : setting_(std::move(setting)),
      edited_(std::move(edited)),
      value_(setting_.initial),
      remark_(hint_label()),
      waiting_(hint_label(tr("↻ takes effect on Reset"))),
      problem_(new Notice) {
  setToolTip(tooltip(help_text(setting_)));
  QWidget* control = make_control();
  control->setObjectName(to_qt(setting_.key));
  control->setAccessibleName(full_label(setting_));

  auto* row = new QHBoxLayout;
  row->setSpacing(6);
  if (!flag_) row->addWidget(plain_label(full_label(setting_)), choice_ ? 0 : 1);
  row->addWidget(control, choice_ ? 1 : 0);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(1);
  layout->addLayout(row);
  if (setting_.live && is_number(setting_.initial)) add_slider();
  layout->addWidget(remark_);
  layout->addWidget(waiting_);
  layout->addWidget(problem_);
  remark_->setObjectName(to_qt(setting_.key + ":remark"));
  remark_->hide();
  waiting_->hide();
  fading_.setSingleShot(true);
  connect(&fading_, &QTimer::timeout, problem_, &Notice::clear);
}

QWidget* SettingEditor::make_control() {
  if (std::holds_alternative<bool>(setting_.initial)) {
    flag_ = new QCheckBox(full_label(setting_));
    connect(flag_, &QCheckBox::clicked, this, [this](bool on) { edited_(on); });
    return flag_;
  }
  if (!setting_.choices.empty()) {
    choice_ = new Unscrolled<QComboBox>;
    for (const std::string& choice : setting_.choices) choice_->addItem(to_qt(choice));
    connect(choice_, &QComboBox::activated, this,
            [this](int index) { edited_(setting_.choices[index]); });
    return choice_;
  }
  field_ = new SettingField;
  if (is_number(setting_.initial)) {
    field_->setAlignment(Qt::AlignRight);
    field_->setFixedWidth(field_->fontMetrics().horizontalAdvance("0.0000000"));
  }
  connect(field_, &QLineEdit::editingFinished, this, &SettingEditor::take_text);
  return field_;
}

void SettingEditor::add_slider() {
  slider_ = new Unscrolled<QSlider>;
  slider_->setOrientation(Qt::Horizontal);
  slider_->setRange(0, kSliderSteps);
  slider_->setObjectName(to_qt(setting_.key + ":slider"));
  slider_->setAccessibleName(full_label(setting_));
  connect(slider_, &QSlider::valueChanged, this, [this](int position) {
    problem_->clear();
    if (const Value value = slider_value(position); value != value_) edited_(value);
  });
  layout()->addWidget(slider_);
}

void SettingEditor::take_text() {
  if (!field_->isModified()) return;
  field_->setModified(false);
  const QString text = field_->text().trimmed();
  Value typed = text.toStdString();
  if (is_number(setting_.initial)) {
    // "1,000" could be one or a thousand, so a comma is refused in every locale.
    bool readable = false;
    const double number = text.toDouble(&readable);
    if (readable) typed = number;
    if (has_auto(setting_) && (text.isEmpty() || text == "auto")) typed = setting_.initial;
  }
  try {
    typed = checked(setting_, typed);
  } catch (const InputError&) {
    problem_->warn(tr("“%1” is not allowed. Enter %2.").arg(text, to_qt(allowed_values(setting_))));
    field_->setText(field_text(setting_, value_));
    fading_.start(kProblemMs);
    return;
  }
  problem_->clear();
  field_->setText(field_text(setting_, typed));
  if (typed != value_) edited_(typed);
}

int SettingEditor::slider_position(double value) const {
  if (!setting_.logarithmic) {
    return qRound(kSliderSteps * (value - setting_.low) / (setting_.high - setting_.low));
  }
  const double floor = log_floor(setting_);
  return qRound(kSliderSteps * std::log(std::max(value, floor) / floor) /
                std::log(setting_.high / floor));
}

Value SettingEditor::slider_value(int position) const {
  const double share = static_cast<double>(position) / kSliderSteps;
  const double floor = log_floor(setting_);
  const double exact = setting_.logarithmic && position > 0
                           ? floor * std::pow(setting_.high / floor, share)
                           : std::lerp(setting_.low, setting_.high, share);
  if (std::holds_alternative<std::int64_t>(setting_.initial)) return std::int64_t{qRound64(exact)};
  return std::clamp(QString::number(exact, 'g', 3).toDouble(), setting_.low, setting_.high);
}

void SettingEditor::set_remark(const QString& remark) {
  remark_->setText(remark);
  remark_->setHidden(remark.isEmpty());
}

void SettingEditor::show_value(const Value& value, bool waiting) {
  if (value != value_) problem_->clear();
  value_ = value;
  waiting_->setHidden(!waiting);
  const QString text = to_qt(to_text(value));
  if (flag_) flag_->setChecked(value == Value(true));
  if (choice_) choice_->setCurrentText(text);
  if (field_ && !field_->isModified()) field_->setText(field_text(setting_, value));
  if (slider_ && !slider_->isSliderDown() && slider_value(slider_->value()) != value) {
    const QSignalBlocker quiet(slider_);
    slider_->setValue(slider_position(text.toDouble()));
  }
}

}  // namespace patchscope
