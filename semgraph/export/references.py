"""The works that a methods paragraph may cite, each by the name it has in the text."""

ANGELOPOULOS = "Angelopoulos et al. 2023"
KOLLI = "Kolli et al."
MIKOLOV = "Mikolov et al. 2013"
RYCHLY = "Rychlý 2008"
WILSON = "Wilson 1927"
XU = "Xu and Crestani 2017"
# By a part of the model's name. The first that matches applies.
MODELS = {
    "xlm-roberta-": "Conneau et al. 2019",
    "distilbert/": "Sanh et al. 2019",
    "FacebookAI/roberta-": "Liu et al. 2019",
    "google-bert/": "Devlin et al. 2019",
}
REFERENCES = {
    ANGELOPOULOS: (
        "Angelopoulos, A. N., Bates, S., Fannjiang, C., Jordan, M. I. and Zrnic, T. (2023). "
        "Prediction-powered inference. Science 382, 669–674."
    ),
    "Conneau et al. 2019": (
        "Conneau, A., Khandelwal, K., Goyal, N., Chaudhary, V., Wenzek, G., Guzmán, F., Grave, E., "
        "Ott, M., Zettlemoyer, L. and Stoyanov, V. (2019). Unsupervised cross-lingual "
        "representation learning at scale. arXiv:1911.02116."
    ),
    "Devlin et al. 2019": (
        "Devlin, J., Chang, M.-W., Lee, K. and Toutanova, K. (2019). BERT: Pre-training of deep "
        "bidirectional transformers for language understanding. NAACL-HLT, 4171–4186."
    ),
    KOLLI: (
        "Kolli, I., Lange, K.-R., Rieger, J. and Jentsch, C. Word-centered semantic graphs for "
        "interpretable diachronic sense tracking."
    ),
    "Liu et al. 2019": (
        "Liu, Y., Ott, M., Goyal, N., Du, J., Joshi, M., Chen, D., Levy, O., Lewis, M., "
        "Zettlemoyer, L. and Stoyanov, V. (2019). RoBERTa: A robustly optimized BERT pretraining "
        "approach. arXiv:1907.11692."
    ),
    MIKOLOV: (
        "Mikolov, T., Chen, K., Corrado, G. and Dean, J. (2013). Efficient estimation of word "
        "representations in vector space. arXiv:1301.3781."
    ),
    RYCHLY: (
        "Rychlý, P. (2008). A lexicographer-friendly association score. Recent Advances in "
        "Slavonic Natural Language Processing (RASLAN), 6–9."
    ),
    "Sanh et al. 2019": (
        "Sanh, V., Debut, L., Chaumond, J. and Wolf, T. (2019). DistilBERT, a distilled version of "
        "BERT: smaller, faster, cheaper and lighter. arXiv:1910.01108."
    ),
    WILSON: (
        "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical "
        "inference. Journal of the American Statistical Association 22, 209–212."
    ),
    XU: (
        "Xu, Z. and Crestani, F. (2017). Temporal semantic analysis and visualisation of words. "
        "CEUR Workshop Proceedings 1911. https://ceur-ws.org/Vol-1911/9.pdf"
    ),
}
