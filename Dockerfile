FROM python:3.11-slim

RUN useradd --create-home --uid 1000 semgraph
WORKDIR /opt/semgraph
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps .

USER 1000
WORKDIR /home/semgraph
EXPOSE 8501
ENTRYPOINT ["semgraph"]
CMD ["app", "--address", "0.0.0.0", "--no-browser"]
