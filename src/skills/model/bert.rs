//! Multilingual MiniLM, run by rust-bert.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::ProgressBar;
use ndarray::{Array2, ArrayView1};
use rust_bert::bert::{BertConfig, BertEmbeddings, BertModel};
use tch::nn::VarStore;
use tch::{Device, Kind, Tensor};
use tokenizers::{EncodeInput, Tokenizer, TruncationParams};

const MOST_TOKENS: usize = 128;
const TOKENS_A_BATCH: usize = 1500;

pub struct Bert {
    pub weights: VarStore,
    pub width: usize,
    model: BertModel<BertEmbeddings>,
    tokenizer: Tokenizer,
}

impl Bert {
    /// `source` is a folder, or a name to fetch from Hugging Face.
    pub fn load(source: &str) -> Result<Self> {
        let config: BertConfig = serde_json::from_slice(&std::fs::read(locate(source, "config.json")?)?)
            .context("config.json does not describe a BERT model")?;
        let mut tokenizer = Tokenizer::from_file(locate(source, "tokenizer.json")?).map_err(|error| anyhow!(error))?;
        tokenizer
            .with_padding(None)
            .with_truncation(Some(TruncationParams { max_length: MOST_TOKENS, ..Default::default() }))
            .map_err(|error| anyhow!(error))?;
        let mut weights = VarStore::new(Device::Cpu);
        let model = BertModel::new_with_optional_pooler(weights.root(), &config, false);
        weights.load(locate(source, "model.safetensors")?)?;
        Ok(Self { weights, width: config.hidden_size as usize, model, tokenizer })
    }

    pub fn tokens<'s>(&self, input: impl Into<EncodeInput<'s>>) -> Result<Vec<i64>> {
        let encoding = self.tokenizer.encode_fast(input, true).map_err(|error| anyhow!(error))?;
        Ok(encoding.get_ids().iter().map(|&id| i64::from(id)).collect())
    }

    /// The mean of the last layer over each text's tokens.
    pub fn pooled(&self, batch: &[&[i64]], train: bool) -> Result<Tensor> {
        let longest = batch.iter().map(|tokens| tokens.len()).max().unwrap_or(0);
        let padded = |value: fn(i64) -> i64| {
            let cells = batch
                .iter()
                .flat_map(|tokens| (0..longest).map(move |at| tokens.get(at).map_or(0, |&token| value(token))));
            Tensor::from_slice(&cells.collect::<Vec<i64>>()).view([batch.len() as i64, longest as i64])
        };
        let (ids, mask) = (padded(|token| token), padded(|_| 1));
        let hidden = self.model.forward_t(Some(&ids), Some(&mask), None, None, None, None, None, train)?.hidden_state;
        let mask = mask.unsqueeze(-1).to_kind(Kind::Float);
        Ok((hidden * &mask).sum_dim_intlist(1, false, Kind::Float) / mask.sum_dim_intlist(1, false, Kind::Float))
    }

    /// One row for each text. Texts of like length share a batch, so that little of it is padding.
    pub fn embed(&self, texts: &[&str], progress: &ProgressBar) -> Result<Array2<f32>> {
        let tokens: Vec<Vec<i64>> = texts.iter().map(|&text| self.tokens(text)).collect::<Result<_>>()?;
        let mut order: Vec<usize> = (0..texts.len()).collect();
        order.sort_by_key(|&text| std::cmp::Reverse(tokens[text].len()));
        let mut embeddings = Array2::zeros((texts.len(), self.width));
        let mut rest = &order[..];
        while let Some(&longest) = rest.first() {
            let batch;
            (batch, rest) = rest.split_at((TOKENS_A_BATCH / tokens[longest].len()).min(rest.len()));
            let pooled =
                tch::no_grad(|| self.pooled(&batch.iter().map(|&text| &tokens[text][..]).collect::<Vec<_>>(), false))?;
            for (&text, row) in batch.iter().zip(Vec::<f32>::try_from(pooled.view(-1))?.chunks(self.width)) {
                embeddings.row_mut(text).assign(&ArrayView1::from(row));
            }
            progress.inc(batch.len() as u64);
        }
        Ok(embeddings)
    }
}

fn locate(source: &str, file: &str) -> Result<PathBuf> {
    if Path::new(source).is_dir() {
        let path = Path::new(source).join(file);
        return if path.is_file() { Ok(path) } else { Err(anyhow!("the folder {source} has no {file}")) };
    }
    ensure!(
        source.split('/').count() == 2 && !source.contains(".."),
        "{source} is neither a folder nor a model's name on Hugging Face"
    );
    let folder =
        dirs::cache_dir().context("there is no cache folder to download into")?.join("shortlister/models").join(source);
    if !folder.join(file).is_file() {
        download(source, file, &folder)
            .with_context(|| format!("cannot fetch {file} of {source} from Hugging Face"))?;
    }
    Ok(folder.join(file))
}

fn download(model: &str, file: &str, folder: &Path) -> Result<()> {
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
    let response = ureq::get(&format!("{hub}/{model}/resolve/main/{file}")).call()?;
    let progress = crate::progress::bytes(file);
    progress.set_length(response.header("content-length").and_then(|length| length.parse().ok()).unwrap_or(0));
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    std::io::copy(&mut progress.wrap_read(response.into_reader()), &mut draft)?;
    draft.persist(folder.join(file))?;
    Ok(())
}
