//! `model`: training the linker's models and the message model.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::Output;
use super::files::write;
use crate::documents::sources::{self, MEGABYTE};
use crate::ontology::Ontology;
use crate::settings::Settings;
use crate::skills::Vocabulary;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Train the BERT classifier on the ontology in use, then teach the student. It needs the bert feature
    #[command(
        after_help = "Examples:\n  shortlister model train\n  shortlister model train --student models/student.bin\n  shortlister model train --hold-out"
    )]
    Train(Train),
    /// Train the message model on example messages
    #[command(
        after_help = "Example:\n  shortlister model train-messages models/messages/*.txt --out models/messages.bin"
    )]
    TrainMessages {
        /// Files of labelled messages, in the format of models/messages/README.md
        #[arg(required = true)]
        examples: Vec<PathBuf>,
        /// Where to write the model
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
}

#[derive(clap::Args)]
pub(super) struct Train {
    /// A model's name on Hugging Face, or a folder
    #[arg(long, default_value = crate::skills::model::DEFAULT_BERT)]
    bert: String,
    /// Where to write the student [default: student.bin in the data folder]
    #[arg(long, value_name = "FILE")]
    student: Option<PathBuf>,
    /// Leave a tenth of the labels out and report the accuracy on them. Nothing is written
    #[arg(long, conflicts_with = "student")]
    hold_out: bool,
}

pub(super) fn run(command: Command, settings: &Settings, output: &Output) -> Result<()> {
    match command {
        Command::Train(arguments) => train(&arguments, settings, output),
        Command::TrainMessages { examples, out } => {
            let read = |path: &PathBuf| {
                Ok((
                    sources::file_name(&path.to_string_lossy()).to_owned(),
                    sources::decode(&sources::Source::read_path(path, 50 * MEGABYTE)?),
                ))
            };
            let model = crate::dialogue::parse::train(
                &examples.iter().map(read).collect::<Result<Vec<_>>>()?,
                &Vocabulary::new(Ontology::built_in()),
            )?;
            write(&out, &model, &examples.iter().map(PathBuf::as_path).collect::<Vec<_>>())?;
            output.print(&json!({"path": out, "bytes": model.len()}), || format!("Wrote {}.", out.display()))
        }
    }
}

#[cfg(not(feature = "bert"))]
fn train(_: &Train, _: &Settings, _: &Output) -> Result<()> {
    Err(super::Usage(anyhow::anyhow!("this build lacks the bert feature; docs/ontology.md says how to build it"))
        .into())
}

#[cfg(feature = "bert")]
fn train(arguments: &Train, settings: &Settings, output: &Output) -> Result<()> {
    use crate::progress::steps;
    use crate::skills::model::classifier::{FILE, Weights};
    use crate::skills::model::training::{Accuracy, Head, accuracy, classes, labels, single_words, teach};

    let workspace = crate::workspace::Workspace::open(settings)?;
    let ontology = &workspace.ontology()?;
    let labels = labels(ontology, arguments.hold_out);
    let extra = single_words(&labels);
    let texts: Vec<&str> = labels.iter().map(|label| label.text).chain(extra.iter().map(String::as_str)).collect();
    let progress = steps("Running BERT");
    progress.set_length(texts.len() as u64);
    let embeddings = crate::skills::model::bert::Bert::load(&arguments.bert)?.embed(&texts, &progress)?;
    drop(progress);
    let head = Head::train(ontology, &labels, embeddings.view(), &steps("Training the classifier"));
    let targets = head.apply(embeddings.view());
    let student = teach(ontology, &labels, &texts, &targets, &steps("Teaching the student"));
    if arguments.hold_out {
        let of_student: Vec<_> = labels.iter().map(|label| student.encode(label.text)).collect();
        for (model, vectors) in [("classifier", &targets), ("student", &of_student)] {
            for Accuracy { language, labels, levels, skill } in accuracy(ontology, &labels, vectors) {
                let by_level: Vec<String> = levels.iter().map(|share| format!("{:.1}%", 100.0 * share)).collect();
                let line =
                    json!({"model": model, "language": language, "labels": labels, "levels": levels, "skill": skill});
                output.print(&line, || {
                    format!(
                        "{model}, {}, {labels} labels: levels {}, skill {:.1}%",
                        language.code(),
                        by_level.join(" "),
                        100.0 * skill
                    )
                })?;
            }
        }
        return Ok(());
    }
    let (classifier_path, student_path) =
        (workspace.path(FILE), arguments.student.clone().unwrap_or_else(|| workspace.path("student.bin")));
    let source = std::fs::canonicalize(&arguments.bert)
        .map_or(arguments.bert.clone(), |folder| folder.to_string_lossy().into_owned());
    write(
        &classifier_path,
        &Weights::new(&source, &head, ontology, &classes(ontology, &labels, &targets)).to_bytes()?,
        &[],
    )?;
    write(&student_path, student.bytes(), &[])?;
    output.print(&json!({"labels": labels.len(), "classifier": classifier_path, "student": student_path}), || {
        format!(
            "Trained on {} labels. Wrote {} and {}.",
            labels.len(),
            classifier_path.display(),
            student_path.display()
        )
    })
}
