"""What svt is measured against. Each runs as a process: `python -m bench.references NAME ...`."""

import pickle
import sys
from pathlib import Path


def whole_graph(root):
    """A write as sysmlv2-testing makes it: parse everything, validate everything."""
    import pyshacl
    import rdflib

    from svt.ledger.shapes import shapes_text

    graph = rdflib.Graph()
    for segment in Path(root, "ledger", "records").iterdir():
        graph.parse(segment)
    shapes = rdflib.Graph().parse(data=shapes_text(inherited=False), format="turtle")
    conforms, _, text = pyshacl.validate(graph, shacl_graph=shapes, inference="none", inplace=True)
    assert conforms, text


def bare_loop(tool, tasks):
    """The same calls to one warm tool, with no pins, controls, judging or records."""
    from svt.toolchain.locate import locate
    from svt_adapters.plugin import BuildRequest

    build = locate(BuildRequest(*tool.split("@")))
    with build.sandbox() as sandbox:
        worker = build.adapter.start(build.tool, sandbox)
        for request, files in pickle.loads(Path(tasks).read_bytes()):
            if request.method in worker.abilities.methods:
                with sandbox.staged(files) as folder:
                    worker.ask(request, folder, 120)
        worker.close()


def extraction(*pdfs):
    """The text of the PDFs, and no more."""
    import pypdfium2

    for pdf in pdfs:
        assert sum(len(page.get_textpage().get_text_range()) for page in pypdfium2.PdfDocument(pdf))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
