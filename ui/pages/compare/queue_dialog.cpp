#include "ui/pages/compare/queue_dialog.h"

#include <fmt/format.h>

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include "core/config/schema.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"

namespace patchscope {

QueueDialog::QueueDialog(Settings base, QWidget* parent)
    : QDialog(parent),
      base_(std::move(base)),
      key_(new QComboBox),
      values_(new QLineEdit),
      seeds_(new QSpinBox),
      amount_(new QSpinBox),
      unit_(new QComboBox),
      summary_(hint_label()) {
  setWindowTitle(tr("Queue runs"));
  key_->setObjectName("queue-key");
  values_->setObjectName("queue-values");
  seeds_->setObjectName("queue-seeds");
  amount_->setObjectName("queue-amount");
  unit_->setObjectName("queue-unit");

  key_->addItem(tr("Only the seed"));
  std::vector<Setting> settings = declarations(base_.text("model.kind"));
  std::stable_partition(settings.begin(), settings.end(),
                        [](const Setting& s) { return !is_data_key(s.key); });
  for (const Setting& setting : settings) {
    if (setting.key == "train.seed" || (setting.applies && !setting.applies(base_))) continue;
    key_->addItem(to_qt(setting.label + " (" + setting.key + ")"), to_qt(setting.key));
  }
  key_->setCurrentIndex(std::max(key_->findData("model.prior"), 0));
  values_->setToolTip(tooltip(tr("One run for each value. Put spaces between them.")));
  seeds_->setRange(1, kMostQueuedRuns);
  amount_->setRange(1, 1'000'000'000);
  amount_->setValue(30);
  amount_->setAccessibleName(tr("Budget"));
  unit_->addItems({tr("seconds"), tr("iterations")});
  unit_->setAccessibleName(tr("Unit of the budget"));
  summary_->setMinimumHeight(3 * fontMetrics().lineSpacing());
  summary_->setAlignment(Qt::AlignTop);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  start_ = buttons->addButton(tr("Queue"), QDialogButtonBox::AcceptRole);
  start_->setProperty("role", "primary");
  auto* budget = new QHBoxLayout;
  budget->addWidget(amount_, 1);
  budget->addWidget(unit_, 1);
  auto* form = new QFormLayout(this);
  form->addRow(hint_label(tr("Each run starts afresh, with the current run’s data and settings.")));
  form->addRow(tr("&Vary"), key_);
  form->addRow(tr("V&alues"), values_);
  form->addRow(tr("&Seeds for each"), seeds_);
  form->addRow(tr("Train each for"), budget);
  form->addRow(summary_);
  form->addRow(buttons);
  setMinimumWidth(560);

  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(key_, &QComboBox::currentIndexChanged, this, &QueueDialog::suggest_values);
  connect(values_, &QLineEdit::textChanged, this, &QueueDialog::check);
  connect(seeds_, &QSpinBox::valueChanged, this, &QueueDialog::check);
  connect(amount_, &QSpinBox::valueChanged, this, &QueueDialog::check);
  connect(unit_, &QComboBox::currentIndexChanged, this, &QueueDialog::check);
  suggest_values();
}

void QueueDialog::suggest_values() {
  const std::string key = key_->currentData().toString().toStdString();
  std::vector<std::string> values;
  if (!key.empty()) {
    const Setting& setting = declaration(base_.text("model.kind"), key);
    values = setting.choices;
    if (std::holds_alternative<bool>(setting.initial)) values = {"false", "true"};
    if (values.empty()) values = {to_text(base_.at(key))};
  }
  values_->setEnabled(!key.empty());
  values_->setText(to_qt(fmt::format("{}", fmt::join(values, " "))));
  check();
}

void QueueDialog::check() {
  // A comma parts values only before a space, so that 0,5 is refused and not read as 0 and 5.
  static const QRegularExpression separator("[,;]?(\\s+|$)");
  std::vector<std::string> values;
  for (const QString& value : values_->text().split(separator, Qt::SkipEmptyParts)) {
    values.push_back(value.toStdString());
  }
  const Budget budget = unit_->currentIndex() == 0 ? Budget{.seconds = 1.0 * amount_->value()}
                                                   : Budget{.iterations = amount_->value()};
  try {
    runs_ = variations(base_, key_->currentData().toString().toStdString(), values, seeds_->value(),
                       budget);
    QStringList names;
    for (const QueuedRun& run : runs_) names << to_qt(run.name);
    summary_->setText(tr("Runs: %1.").arg(names.join("; ")));
  } catch (const InputError& error) {
    runs_.clear();
    summary_->setText(to_qt(error.what()));
  }
  start_->setEnabled(!runs_.empty());
}

}  // namespace patchscope
