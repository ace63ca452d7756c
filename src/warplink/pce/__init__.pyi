from .clustering import Consensus as Consensus
from .clustering import ProjectiveClustering as ProjectiveClustering
from .combine import consensus as consensus
from .ensemble import Ensemble as Ensemble
from .lac import lac_ensemble as lac_ensemble
from .registry import METHODS as METHODS
from .scores import f1_scores as f1_scores
from .scores import reference_clustering as reference_clustering
