"""What describes a node, from the markup alone. A node is an element, or a run of siblings such as bare text."""

from unweave.features import captions, font, markup, position, shape
from unweave.features.nodes import LINE, TEXT, nodes_among, text, text_nodes
from unweave.features.registry import Feature, Value, catalogue, feature, feature_named
from unweave.features.relations import RELATIONS, follow

__all__ = [
    "LINE",
    "RELATIONS",
    "TEXT",
    "Feature",
    "Value",
    "captions",
    "catalogue",
    "feature",
    "feature_named",
    "follow",
    "font",
    "markup",
    "nodes_among",
    "position",
    "shape",
    "text",
    "text_nodes",
]
