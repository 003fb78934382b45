"""Small models as API JSON and as archives."""

import io
import json
import uuid
import zipfile

PROJECT = {".project.json": '{"name": "P", "version": "1.0.0"}'}


def id_of(name):
    return str(uuid.uuid5(uuid.NAMESPACE_URL, name))


def definition(kind, *members, **properties):
    """A root namespace with the definition `D`. A member is (membership, metaclass, properties)."""
    root = {"@id": id_of("root"), "@type": "Namespace"}
    elements = [root]

    def own(owner, name, link_kind, kind, properties):
        link, member = {"@id": id_of(f"{name} link")}, {"@id": id_of(name)}
        owner.setdefault("ownedRelationship", []).append(link)
        ends = {"owningRelatedElement": {"@id": owner["@id"]}, "ownedRelatedElement": [member]}
        elements.append({**link, "@type": link_kind, **ends})
        own = {"@type": kind, "declaredName": name, "owningRelationship": link}
        elements.append({**member, **own, **properties})
        return elements[-1]

    owner = own(root, "D", "OwningMembership", kind, properties)
    for number, member in enumerate(members):
        own(owner, f"m{number}", *member)
    return elements


def requirement(subjects):
    subject = ("SubjectMembership", "ReferenceUsage", {"direction": "in"})
    return as_file(definition("RequirementDefinition", *[subject] * subjects))


def as_file(elements):
    return {"m.json": json.dumps(elements)}


def archive(files, project=PROJECT):
    meta = {"index": {"P": next(iter(files))}, "created": "2026-01-01T00:00:00Z"}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as zipped:
        for name, text in {**project, ".meta.json": json.dumps(meta), **files}.items():
            zipped.writestr(name, text)
    return {"p.kpar": content.getvalue()}
