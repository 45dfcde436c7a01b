#include "ui/pages/compare/queue_dialog.h"

#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QSettings>
#include <QStandardPaths>

#include "core/base/quantities.h"
#include "core/data/dataset.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"

namespace patchscope {
namespace {

constexpr int kFactorFields = 3;
constexpr int kUsualSeeds = 3;
constexpr int kUsualSeconds = 30;
constexpr int kConditionsNamed = 8;

QString unused_study_folder(const QDir& parent) {
  for (int number = 1;; ++number) {
    const QString name = QStringLiteral("study-%1").arg(number);
    if (!parent.exists(name)) return parent.filePath(name);
  }
}

QDir studies_folder() {
  const QString documents = QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation);
  return {QSettings().value("studies", documents + "/Patchscope").toString()};
}

}  // namespace

QueueDialog::QueueDialog(const Document& source, const PathList& other_images, QWidget* parent)
    : QDialog(parent),
      base_(source.settings()),
      data_(source.data_paths()),
      name_(source.run().name),
      summary_(hint_label()) {
  setWindowTitle(tr("Queue a study"));
  seeds_->setObjectName("queue-seeds");
  seeds_->setRange(1, kMostStudyRuns);
  seeds_->setValue(kUsualSeeds);
  seeds_->setToolTip(tooltip(tr("It takes two or more to tell an effect from chance.")));
  amount_->setObjectName("queue-amount");
  amount_->setRange(1, 1'000'000'000);
  amount_->setValue(kUsualSeconds);
  amount_->setAccessibleName(tr("Budget"));
  unit_->setObjectName("queue-unit");
  unit_->addItems({tr("seconds"), tr("iterations")});
  unit_->setAccessibleName(tr("Unit of the budget"));
  accuracy_->setToolTip(tooltip(tr("Logistic regression on the labels of the run’s data.")));
  accuracy_->setEnabled(!data_.train.empty() &&
                        (!source.dataset() || !source.dataset()->classes.empty()));
  summary_->setObjectName("queue-summary");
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
  for (int i = 0; i < kFactorFields; ++i) {
    form->addRow(i == 0 ? tr("Vary") : tr("and"),
                 factors_.emplace_back(new FactorField(base_, data_)));
  }
  form->addRow(tr("&Seeds for each"), seeds_);
  form->addRow(tr("Train each for"), budget);
  form->addRow(QString(), accuracy_);
  form->addRow(tr("Keep it in"), make_folder_row());
  form->addRow(summary_);
  form->addRow(buttons);
  setMinimumWidth(760);

  factors_.front()->choose(other_images.empty() ? "model.prior" : kDataFactor);
  factors_.front()->add_paths(other_images);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  for (FactorField* field : factors_)
    connect(field, &FactorField::edited, this, &QueueDialog::check);
  for (QSpinBox* box : {seeds_, amount_})
    connect(box, &QSpinBox::valueChanged, this, &QueueDialog::check);
  connect(unit_, &QComboBox::currentIndexChanged, this, &QueueDialog::check);
  connect(accuracy_, &QCheckBox::toggled, this, &QueueDialog::check);
  connect(folder_, &QLineEdit::textChanged, this, &QueueDialog::check);
  check();
}

QLayout* QueueDialog::make_folder_row() {
  folder_->setObjectName("queue-folder");
  folder_->setAccessibleName(tr("The study’s folder"));
  folder_->setText(unused_study_folder(studies_folder()));
  auto* browse = new QPushButton(tr("Choose…"));
  browse->setAutoDefault(false);
  connect(browse, &QPushButton::clicked, this, [this] {
    for (const auto& chosen : ask_for_folder(*this, tr("Where to keep the study"))) {
      const QDir folder(chosen);
      folder_->setText(folder.isEmpty() || is_study(chosen) ? folder.path()
                                                            : unused_study_folder(folder));
    }
  });
  auto* row = new QHBoxLayout;
  row->addWidget(folder_, 1);
  row->addWidget(browse);
  return row;
}

Study QueueDialog::design() const {
  std::vector<Factor> factors;
  for (const FactorField* field : factors_) {
    if (const std::optional<Factor> factor = field->factor()) factors.push_back(*factor);
  }
  Study study = design_study({{"", base_}}, data_, factors, seeds_->value(), name_);
  if (!QDir::isAbsolutePath(folder_->text())) throw InputError("Give the folder's whole path.");
  study.folder = QDir::cleanPath(folder_->text()).toStdString();
  if (unit_->currentIndex() == 0) {
    study.protocol.seconds = amount_->value();
  } else {
    study.protocol.iterations = amount_->value();
  }
  if (accuracy_->isChecked()) study.protocol.classifier = "logistic";
  return study;
}

void QueueDialog::check() {
  try {
    study_ = design();
    QStringList names;
    for (const StudyCondition& condition : study_->conditions) names << to_qt(condition.name);
    const qsizetype runs = names.size() * study_->seeds;
    if (names.size() > kConditionsNamed) names = names.first(kConditionsNamed) << "…";
    QString text =
        tr("Conditions: %1. Runs in all: %2.").arg(names.join("; "), QString::number(runs));
    if (study_->protocol.seconds > 0) {
      text += tr(" Training takes %1, and each run is then evaluated.")
                  .arg(to_qt(duration_text(runs * study_->protocol.seconds)));
    }
    summary_->setText(text);
  } catch (const InputError& error) {
    study_.reset();
    summary_->setText(to_qt(error.what()));
  }
  start_->setEnabled(study_.has_value());
}

void QueueDialog::accept() {
  if (!study_) return;
  try {
    create_study(*study_);
    QSettings().setValue("studies", to_qt(study_->folder.parent_path().string()));
    QDialog::accept();
  } catch (const std::exception& error) {
    summary_->setText(to_qt(error.what()));
  }
}

}  // namespace patchscope
