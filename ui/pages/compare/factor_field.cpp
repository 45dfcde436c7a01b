#include "ui/pages/compare/factor_field.h"

#include <QBoxLayout>
#include <QProcess>
#include <QRegularExpression>

#include "core/data/bundled.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"

namespace patchscope {

FactorField::FactorField(Settings base, DataPaths data)
    : base_(std::move(base)), data_(std::move(data)) {
  key_->setObjectName("queue-key");
  key_->setAccessibleName(tr("What to vary"));
  key_->setFixedWidth(230);
  values_->setObjectName("queue-values");
  values_->setAccessibleName(tr("Its values"));
  values_->setToolTip(tooltip(tr("Put spaces between the values, and quotes around a path.")));
  add_folder_->setAutoDefault(false);

  key_->addItem(tr("Nothing"));
  if (base_.text("data.source") == "files") key_->addItem(tr("The images"), kDataFactor);
  std::vector<Setting> settings = declarations(base_.text("model.kind"));
  std::stable_partition(settings.begin(), settings.end(),
                        [](const Setting& s) { return !is_data_key(s.key); });
  for (const Setting& setting : settings) {
    if (setting.key == "train.seed" || (setting.applies && !setting.applies(base_))) continue;
    key_->addItem(to_qt(setting.label + " (" + setting.key + ")"), to_qt(setting.key));
  }

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(key_);
  layout->addWidget(values_, 1);
  layout->addWidget(add_folder_);
  connect(key_, &QComboBox::currentIndexChanged, this, &FactorField::suggest_values);
  connect(values_, &QLineEdit::textChanged, this, &FactorField::edited);
  connect(add_folder_, &QPushButton::clicked, this,
          [this] { add_paths(ask_for_data_folder(*this)); });
  suggest_values();
}

std::optional<Factor> FactorField::factor() const {
  if (key().empty()) return std::nullopt;
  // A comma parts values only before a space, so that 0,5 is refused and not read as 0 and 5.
  static const QRegularExpression separator("[,;]?(\\s+|$)");
  Factor factor{key()};
  for (const QString& value : key() == kDataFactor
                                  ? QProcess::splitCommand(values_->text())
                                  : values_->text().split(separator, Qt::SkipEmptyParts)) {
    factor.values.push_back(value.toStdString());
  }
  return factor;
}

void FactorField::choose(const std::string& key) {
  key_->setCurrentIndex(std::max(key_->findData(to_qt(key)), 0));
}

void FactorField::add_paths(const PathList& paths) {
  QString text = values_->text();
  // Three quotes stand for one in QProcess::splitCommand().
  for (const auto& path : paths) text += " \"" + to_qt(path.string()).replace('"', R"(""")") + '"';
  values_->setText(text.trimmed());
}

void FactorField::suggest_values() {
  QStringList values;
  if (!key().empty() && key() != kDataFactor) {
    const Setting& setting = declaration(base_.text("model.kind"), key());
    for (const std::string& choice : setting.choices) values << to_qt(choice);
    if (std::holds_alternative<bool>(setting.initial)) values = {"false", "true"};
    if (values.empty()) values = {to_qt(to_text(base_.at(key())))};
  }
  values_->setEnabled(!key().empty());
  values_->setText(values.join(' '));
  add_folder_->setVisible(key() == kDataFactor);
  // A value is a single file or folder.
  if (key() == kDataFactor && data_.train.size() <= 1) {
    add_paths(or_bundled(data_.train, base_));
  }
  emit edited();
}

}  // namespace patchscope

#include "moc_factor_field.cpp"
