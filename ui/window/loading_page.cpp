#include "ui/window/loading_page.h"

#include <QRegularExpression>

#include "core/config/schema.h"
#include "ui/text.h"
#include "ui/widgets/card.h"

namespace patchscope {
namespace {

/// Those whose keys the message names.
std::vector<Setting> settings_named_in(const QString& message, const Settings& settings) {
  static const QRegularExpression kKey(R"((data|model|train)\.\w+)");
  QStringList keys;
  for (const QRegularExpressionMatch& match : kKey.globalMatch(message)) keys << match.captured();
  std::vector<Setting> named;
  for (Setting setting : declarations(settings.text("model.kind"))) {
    setting.advanced = false;
    if (keys.contains(to_qt(setting.key))) named.push_back(std::move(setting));
  }
  return named;
}

}  // namespace

LoadingPage::LoadingPage(Workspace& workspace)
    : workspace_(workspace),
      heading_(heading_label({}, 1.25)),
      progress_(new QProgressBar),
      cancel_(new QPushButton(tr("Cancel"))),
      remedy_(new QWidget),
      advice_(hint_label()),
      readings_(new ReadingChooser),
      form_(new SettingsForm) {
  heading_->setWordWrap(true);
  auto* retry = new QPushButton(tr("Try Again"));
  retry->setObjectName("try-again");
  retry->setProperty("role", "primary");
  auto* close = new QPushButton(tr("Close"));
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(advice_, 1);
  buttons->addWidget(close);
  buttons->addWidget(retry);
  auto* remedy = new QVBoxLayout(remedy_);
  remedy->setContentsMargins({});
  remedy->addWidget(readings_);
  remedy->addLayout(buttons);
  settings_card_ = new Card(tr("Settings that can help"), form_);
  remedy->addWidget(settings_card_);

  auto* column = new QWidget;
  column->setFixedWidth(500);
  auto* layout = new QVBoxLayout(column);
  layout->setSpacing(12);
  layout->addWidget(heading_);
  layout->addWidget(progress_);
  layout->addWidget(cancel_, 0, Qt::AlignRight);
  layout->addWidget(remedy_);
  auto* centred = new QWidget;
  (new QVBoxLayout(centred))->addWidget(column, 0, Qt::AlignCenter);
  setWidget(centred);
  setWidgetResizable(true);
  setFocusPolicy(Qt::NoFocus);

  connect(&workspace, &Workspace::added, this, [this](Document* document) {
    connect(document, &Document::problem, this, [this, document](const QString& message) {
      refusals_[document] = message;
      refresh();
    });
    connect(document, &QObject::destroyed, this, [this, document] { refusals_.remove(document); });
  });
  connect(&workspace, &Workspace::current_changed, this, &LoadingPage::watch_current);
  connect(&workspace, &Workspace::changed, this, &LoadingPage::refresh);
  connect(cancel_, &QPushButton::clicked, this,
          [this] { workspace_.current()->loading()->cancel(); });
  connect(retry, &QPushButton::clicked, this, [this] { workspace_.current()->train(); });
  connect(readings_, &ReadingChooser::found, this,
          [this](int count) { readings_->setVisible(count > 1); });
  connect(readings_, &ReadingChooser::chosen, this, [this](const Settings& settings) {
    workspace_.current()->set_all(settings, tr("Array layout"));
    workspace_.current()->train();
  });
  connect(close, &QPushButton::clicked, this, [this] { workspace_.close(workspace_.current()); });
  connect(form_, &SettingsForm::edited, this, [this](const std::string& key, const Value& value) {
    if (workspace_.current()) workspace_.current()->set(key, value);
  });
}

void LoadingPage::watch_current() {
  disconnect(watching_);
  progress_->setValue(0);
  if (!workspace_.current()) return;
  watching_ = connect(workspace_.current()->loading(), &Job::progressed, this,
                      [this](double share) { progress_->setValue(qRound(100 * share)); });
}

void LoadingPage::refresh() {
  Document* document = workspace_.current();
  if (!document || document->has_model()) return;
  const bool loading = document->loading()->busy();
  heading_->setText(
      (loading ? tr("Cutting and whitening patches for “%1”…") : tr("“%1” has not started"))
          .arg(document->name()));
  progress_->setVisible(loading);
  cancel_->setVisible(loading);
  remedy_->setHidden(loading);
  if (loading) return;
  readings_->show_data(document->data_paths().train, document->settings());
  const std::vector<Setting> offered =
      settings_named_in(refusals_.value(document), document->settings());
  settings_card_->setHidden(offered.empty());
  advice_->setText(offered.empty() ? tr("Try again, or open other data.")
                                   : tr("Change a setting and try again, or open other data."));
  form_->set_declarations(offered);
  form_->show_values(document->settings());
}

}  // namespace patchscope
