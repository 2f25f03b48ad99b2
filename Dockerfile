FROM python:3.11-slim

RUN useradd --create-home --uid 1000 semgraph
WORKDIR /opt/semgraph
COPY requirements.txt .
# Name PyTorch's index of processor builds here, to leave out 3 GB of CUDA: see docs/installing.md.
ARG PIP_EXTRA_INDEX_URL
RUN pip install --no-cache-dir -r requirements.txt
# Each part is named, since a clone may also hold its owner's corpora and studies.
COPY pyproject.toml README.md LICENSE app.py ./
COPY .streamlit/config.toml .streamlit/
COPY cache/demo cache/demo
COPY pages pages
COPY semgraph semgraph
RUN pip install --no-cache-dir --no-deps .

USER 1000
WORKDIR /home/semgraph
EXPOSE 8501
# At this address the dashboard is read-only, unless it is given --no-read-only.
ENTRYPOINT ["semgraph"]
CMD ["app", "--address", "0.0.0.0", "--no-browser"]
